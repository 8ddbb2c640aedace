// Shows the due time that a number of extra days gives, as it is typed.
const days = document.getElementById("days");
const result = document.getElementById("resulting-time");

function show() {
  // The time on the course's clocks is read as UTC, so that adding days keeps the time of day.
  const due = new Date(`${result.dataset.due}Z`);
  due.setUTCDate(due.getUTCDate() + days.valueAsNumber);
  const style = { dateStyle: "full", timeStyle: "short", timeZone: "UTC" };
  result.value = days.valueAsNumber > 0 && !isNaN(due) ? `That makes it due ${due.toLocaleString("en-GB", style)}.` : "";
}

days.addEventListener("input", show);
show();
