// From the API's fields to the page's controls, so that a refusal names a control as the page labels it, and marks it.

import { h, withCode } from "./dom.js";

/** Says that an element is the control of some fields or limits. It stands for their members too: `pin` for `pin.foe`. */
export function named(element, label, names = "") {
  Object.assign(element.dataset, { label, field: names });
  return element;
}

/** The control that answers most closely for a field, or null. */
export function controlOf(root, field) {
  let [closest, length] = [null, 0];
  for (const control of root.querySelectorAll("[data-field]")) {
    for (const name of namesOf(control)) {
      if (name.length > length && `${field}.`.startsWith(`${name}.`)) [closest, length] = [control, name.length];
    }
  }
  return closest;
}

/** Marks the controls that a refusal names. It gives `{control, words}` for each of its complaints. */
export function blame(root, { errors, problem, message }) {
  const complaints = errors.length ? errors : [{ field: problem.limit, message }];
  return complaints.map(({ field, message }) => {
    const control = field ? controlOf(root, field) : null;
    const words = () => inPageWords(root, message, field);
    if (!control) return { control, words: errors.length ? [h("code", field), ": ", words()] : words() };
    complain(control, words());
    return { control, words: [h("strong", `${control.dataset.label}: `), words()] };
  });
}

/** A control's `own` complaint, of a value that it did not take, goes at the next change. The service's lasts a result. */
export function complain(control, words, { own = false } = {}) {
  control.querySelector(":scope > .complaint")?.remove();
  control.append(h(own ? "p.complaint.own" : "p.complaint", { role: "alert" }, words));
  for (const input of own ? [] : inputsOf(control)) input.ariaInvalid = true;
}

export function clearComplaints(root, { ownOnly = false } = {}) {
  for (const complaint of root.querySelectorAll(ownOnly ? ".complaint.own" : ".complaint")) complaint.remove();
  for (const input of ownOnly ? [] : root.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
}

export function reveal(control) {
  control.closest("details")?.setAttribute("open", "");
  control.dispatchEvent(new Event("reveal")); // For one that its tab has hidden.
  control.scrollIntoView({ block: "center" });
  inputsOf(control).at(-1)?.focus();
}

/** A message, with the page's label for each name in backticks that is a field, a sibling of this field, or its value. */
export function inPageWords(root, message, field = "") {
  return withCode(message, (name) => {
    const meant = [field.replace(/[^.]*$/, () => name), name];
    const controls = [...root.querySelectorAll("[data-field]")];
    const control = meant.map((one) => controls.find((each) => namesOf(each)[0] === one)).find(Boolean);
    const choices = [...(controlOf(root, field)?.querySelectorAll("option") ?? [])];
    const label = control?.dataset.label ?? choices.find(({ dataset }) => dataset.value === name)?.text;
    return label ? h("b", label) : h("code", name);
  });
}

/** An expression may have spaces, so a name with a dot in its first word is one name. */
function namesOf({ dataset: { field } }) {
  return /^\w+\./.test(field) ? [field] : field.split(" ");
}

function inputsOf(control) {
  return [...control.querySelectorAll("input, select, textarea, [tabindex]")];
}
