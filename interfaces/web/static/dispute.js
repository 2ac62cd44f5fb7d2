// A player's Dispute button, on whichever page an entry is shown.

import { option } from "./api.js";
import { ask } from "./questions.js";
import { record } from "./record.js";
import { onTap } from "./taps.js";

onTap({
  async dispute({ dataset: { entry } }) {
    const why = await ask({ title: `What is wrong with entry ${entry}?`, label: "Why" });
    if (why) record(`dispute ${entry} ${option("--why", why)}`);
  },
});
