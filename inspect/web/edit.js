// Editing one field in place.

import { post } from "./api.js";
import { $, h } from "./dom.js";
import { icon } from "./icons.js";
import { refreshAll } from "./panel.js";
import { exactValue, toast } from "./widgets.js";

let editing = null; // {id, path, text, error}

const isEditing = (id, node) => editing?.id === id && editing.path === node.path;

function begin(id, node, panel) {
  editing = { id, path: node.path, text: node.text };
  panel.redraw();
  $("#editor").focus();
  $("#editor").select();
}

function end(panel, refocus) {
  const row = $("#editor")?.closest(".field");
  editing = null;
  panel.redraw();
  if (refocus) row?.querySelector(".editable")?.focus();
}

async function commit(panel) {
  const edit = editing;
  try {
    await post("edit", { id: edit.id, path: edit.path, text: edit.text });
  } catch (error) {
    edit.error = error.message;
    return editing === edit ? panel.redraw() : toast(error.message, true);
  }
  if (editing === edit) end(panel, true);
  toast(`Set ${edit.path.replace(/^\./, "") || edit.id} to ${edit.text}`);
  refreshAll();
}

function editor(node, panel) {
  const edit = editing;
  return h("input", {
    id: "editor", value: edit.text, "aria-label": node.label, "aria-invalid": edit.error && "true", spellcheck: "false", autocomplete: "off",
    oninput: (event) => (edit.text = event.target.value),
    onkeydown(event) {
      if (event.key === "Enter" && !event.isComposing && !event.repeat) commit(panel);
      if (event.key === "Escape") end(panel, true);
    },
    // This also fires while a redraw removes the input, which must finish first.
    onfocusout: () => setTimeout(() => editing === edit && document.hasFocus() && end(panel, false)),
  });
}

// editable shows a value that a click or Enter turns into an input. A handle stays a
// link, so it gets a button of its own.
export function editable(id, node, panel) {
  if (isEditing(id, node)) return editor(node, panel);
  const props = { title: "Edit", onclick: () => begin(id, node, panel) };
  if (node.kind !== "handle") return h("button.editable", props, exactValue(node));
  return [exactValue(node), h("button.editable.pencil", { ...props, "aria-label": `Edit ${node.label}` }, icon("edit"))];
}

export const editError = (id, node) => isEditing(id, node) && editing.error && h("p.fault", { role: "alert" }, editing.error);
