"""What learning systems, registrars and instructors call the columns of a roster."""

import re

from grader.spreadsheets.tables import Headings

# After English come Moodle's other common languages.
ROSTER_HEADINGS = Headings(
    {
        "login": """SIS Login ID, login, login ID, login name, username, NetID, student login,
            Anmeldename, Benutzername, Nutzername, nom d'utilisateur, identifiant,
            nombre de usuario, usuario, nome utente, nome de usuário, nome de utilizador,
            identificação de usuário, gebruikersnaam, nazwa użytkownika, användarnamn,
            логин, ユーザ名, 用户名, user, user ID""",
        "email": """email, email address, student email, student email address, university email,
            email addr, campus email, school email,
            primary email, preferred email, mail, E-Mail-Adresse,
            adresse de courriel, adresse courriel, courriel, adresse e-mail, adresse mail,
            dirección de correo, dirección email, correo electrónico, correo, indirizzo email,
            endereço de email, e-mailadres, adres e-mail, e-postadress,
            адрес электронной почты, メールアドレス, 电子邮件地址, 电子邮件, 邮箱""",
        "student_id": """SIS User ID, student ID, OrgDefinedId, SID, student number, student no,
            student ID number, UIN, EMPLID, Banner ID,
            matriculation number, Matrikelnummer, ID number, ID-Nummer,
            numéro d'identification, numéro d'étudiant, numéro étudiant, número de ID,
            codice identificativo, numero ID, matricola, número de identificação, studentnummer,
            numer ID, индивидуальный номер, IDナンバー, 学籍番号, 学号""",
        "id": "ID",
        "name": """name, full name, student name, student, display name, students,
            vollständiger Name, nom complet, nombre completo, nome completo, naam, ФИО, 氏名,
            姓名""",
        "first_name": """first name, given name, given names, forename, first, student first name,
            Vorname, prénom, nombre, nome, voornaam, imię, förnamn, имя, 名, 名字""",
        "last_name": """last name, surname, family name, last, student last name, Nachname,
            Familienname, nom de famille, nom, apellidos, apellido, cognome, sobrenome, apelido,
            achternaam, nazwisko, efternamn, фамилия, 姓, 姓氏""",
        "section": """section, sections, section name, section membership, group, groups,
            Gruppen, Gruppe, groupes, groupe, grupos, grupo, gruppi, groepen, grupy, grupper,
            группы, グループ, 小组""",
        "role": """role, roles, Rolle, Rollen, rol, ruolo, ruoli, papel, papéis, роли, ロール,
            角色""",
        "status": """registration status, enrollment status, enrolment status, availability,
            status, statut, estado, stato""",
    }
)

# These three are compared with what `plain` leaves of a heading or a cell.
SOMEONE_ELSES = re.compile("advis[eo]r|parent|guardian|instructor|teacher|tutor|supervisor|partner")
WITHDRAWN = re.compile(
    r"[dwn]|no|unavailable|inactive|deleted|suspended|disabled|unenroll?ed|notenroll?ed"
    r"|.*(withdr[ae]w|drop|waitlist|cancell?ed).*|abgemeldet|inaktiv|warteliste"
)
# A Moodle grading worksheet numbers its rows anew for each assignment.
MOODLE_PARTICIPANT = re.compile(
    r"(participante?|partecipante|teilnehmer(in)?|deelnemer|deltagare|uczestnik|участник|参加者"
    r"|参与者|參與者)\d+"
)

# A role grants rights, so staff roles must match whole. Both sides are compared by `plain`.
ROLE_NAMES = {
    "student": r"|(student|learner|participant|teilnehmer|etudiant|estudante|estudiante|alumn[oa]"
    r"|alun[oa]|audit(or)?|студент|学生)(s|e|in|enrollment)?",
    "assistant": r"(g?ta|(graduate)?(teaching|course)?assistant|tutor|grader|marker|reader"
    r"|noneditingteacher|trainer(in)?ohnebearbeitungsrecht|enseignantnonediteur"
    r"|profesorsinpermisodeedicion)(enrollment)?",
    "instructor": r"(instructor|(editing)?teacher|profess?or|lecturer|trainer|dozent|enseignant"
    r"|docent)(e|in|enrollment)?",
}
