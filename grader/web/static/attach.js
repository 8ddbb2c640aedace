// Shrinks large photos before they are sent. In homework, a chosen file waits for Submit, and the
// page says so. In an exam, uploads.js sends it at once.

const MAX_BYTES = 10 * 2 ** 20;
const LARGE_BYTES = 2 ** 20;
const LONGEST_SIDE = 2400; // pixels: about 200 to the inch on a page

async function shrunk(file) {
  if (!file.type.startsWith("image/") || file.size < LARGE_BYTES) return file;
  try {
    const photo = await createImageBitmap(file);
    const scale = Math.min(1, LONGEST_SIDE / Math.max(photo.width, photo.height));
    const canvas = new OffscreenCanvas(Math.ceil(photo.width * scale), Math.ceil(photo.height * scale));
    const pen = canvas.getContext("2d");
    pen.fillStyle = "white"; // or what is transparent would turn black
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(photo, 0, 0, canvas.width, canvas.height);
    const copy = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
    return copy.size < file.size ? new File([copy], file.name, { type: copy.type }) : file;
  } catch {
    return file; // the server says whether it can be used
  }
}

async function prepare(input, note) {
  const chosen = [...input.files];
  input.setCustomValidity("Your photos are being prepared. Try again in a moment.");
  const files = new DataTransfer();
  for (const file of chosen) files.items.add(await shrunk(file));
  if (input.files[0] !== chosen[0]) return; // others have been chosen since
  input.files = files.files;
  const all = [...input.form.querySelectorAll("[type=file]")].flatMap((each) => [...each.files]);
  const isTooMuch = all.reduce((bytes, file) => bytes + file.size, 0) > MAX_BYTES;
  if (isTooMuch) input.value = "";
  input.setCustomValidity("");
  note.textContent = isTooMuch
    ? "That is more than 10 MB, so it was not chosen. Choose fewer files, or smaller ones."
    : chosen.length ? "Not attached yet. Submit your answers to attach it." : "";
}

function holdForSubmit(input) {
  const note = input.closest(".part").querySelector(".attach-note");
  input.addEventListener("change", () => prepare(input, note));
  addEventListener("beforeunload", (event) => input.isConnected && input.files.length && event.preventDefault());
  // Another button, such as "Run the examples", would load the page again without the file.
  input.form.addEventListener("click", (event) => {
    if (!input.files.length || !event.target.matches("[formaction]")) return;
    event.preventDefault();
    note.textContent = "Submit your answers first, or this file would be lost.";
    input.focus();
  });
}

document.addEventListener("problem-shown", () => document.querySelectorAll("form:not([data-saves]) [data-attaches]").forEach(holdForSubmit));
