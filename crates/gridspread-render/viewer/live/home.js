// The start page: opens a model on the text in its form, and goes to its editor.

for (const form of document.forms) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const output = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
    const body = form.querySelector("textarea")?.value;
    output.value = "";
    try {
      const response = await fetch(`${form.id}/open`, { method: "POST", body });
      if (response.ok) location.assign(`${form.id}/`);
      else output.value = (await response.text()).replaceAll("`", "");
    } catch {
      output.value = "gridspread does not answer. Its command may have ended, or the text may be too long.";
    }
  });
}
