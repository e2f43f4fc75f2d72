// Opens the data that the page holds. It follows the scripts, so they wait for the whole file.

/** The viewer, once the data is unpacked. As a `var`, it is a property of the window for tests. */
var viewer = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve))
  .then(() => readPacked(byId("data", HTMLScriptElement).text))
  .then((data) => new Viewer(new Run(data)));

viewer.catch((error) => {
  const advice = "The file may be cut short or damaged: ask for a new copy.";
  document.body.classList.remove("open");
  fill("status", [`This page could not be opened. ${advice}`, element("small", String(error))]);
});
