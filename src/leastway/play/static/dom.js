// All text reaches the page through these or through textContent, so none of it becomes markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Calls `keys[event.key]`, unless the key is meant for a dialog, a field or the browser. */
export function onKeys(target, keys) {
  target.addEventListener("keydown", (event) => {
    const owners = ["dialog", "textarea", "[type=number]"];
    if (!event.ctrlKey && !event.metaKey) owners.push("select");
    if (event.key.length > 1) owners.push("[type=range]");
    const isTyped = event.target.closest(owners.join());
    const name = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = keys[event.ctrlKey || event.metaKey ? `Ctrl+${name}` : name];
    if (!action || isTyped || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}
