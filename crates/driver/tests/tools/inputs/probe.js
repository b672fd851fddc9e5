// Appended to a report, this lets a test use the page as a person would.
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const click = (selector) => document.querySelector(selector).click();

function enter(id, value) {
  document.getElementById(id).value = value;
  document.getElementById(id).dispatchEvent(new Event("input"));
}

// Leaves nothing in the page but the answer, as hexadecimal bytes.
function answer(probe) {
  const lines = probe().flat().join("\n");
  document.body.textContent = `answer=${[...new TextEncoder().encode(lines)].map((byte) => byte.toString(16)).join(" ")}=`;
}
