"use strict";
// The first message is the module, and the rest are orders.

/** @type {Promise<(order: Order) => void> | undefined} */
let engine;

/** @param {Answer} answer */
function sendAnswer(answer) {
  postMessage(answer, { transfer: [answer.bytes.buffer] });
}

onmessage = ({ data }) => {
  if (engine) {
    engine.then((obey) => obey(data), reportError);
  } else {
    engine = startEngine(data, sendAnswer);
  }
};
