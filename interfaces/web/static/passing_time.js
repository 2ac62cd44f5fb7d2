// Before a tap lets time pass, the GM hears of anyone whom it could harm.

import { get } from "./api.js";
import { ask } from "./questions.js";
import { tell } from "./record.js";

// Gives whether the line, a rest or a wait, is to be sent.
export async function mayPassTime(line) {
  const answer = await get("endangered", { line });
  if (answer.error) {
    tell(answer);
    return false;
  }
  if (!answer.title) return true;
  const note = `${answer.reasons.join("\n")}\nCancel to help them first.`;
  return Boolean(await ask({ title: answer.title, note, choices: [["Let the time pass", true]] }));
}
