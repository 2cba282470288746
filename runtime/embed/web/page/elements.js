"use strict";
// The files of this folder are joined into one script, each using only those before it.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id */
const part = (id) => element(id, HTMLElement);

/**
 * Leaves the same text alone, so that a selection stays and a screen reader is quiet.
 * @type {(id: string, text: string) => void}
 */
const showText = (id, text) => {
  if (part(id).textContent !== text) part(id).textContent = text;
};

/** @param {string} text */
const fromBase64 = (text) => {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
};

/**
 * A file that cartc put in the page, or null.
 * @param {string} id
 */
async function builtInFile(id) {
  const text = part(id).textContent;
  if (!text) return null;
  const stream = new Blob([fromBase64(text)]).stream();
  const plain = new Response(stream.pipeThrough(new DecompressionStream("deflate")));
  return new Uint8Array(await plain.arrayBuffer());
}
