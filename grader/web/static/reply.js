// Saves a click on the way back to the LMS.
document.getElementById("reply").submit();
