import { postJson } from "../frame/api.js";
import { fill, h } from "../frame/dom.js";

export default {
  route: "v1/quests",
  kind: "quest",
  first: "village",
  formats: [{ format: "json", extension: "json", label: "JSON" }],
  mount: (frame) => ({
    async show(request, signal) {
      const { quests } = await postJson("v1/quests", request, signal);
      fill(frame.stage, quests.map((quest) => h("p.card", quest.text)));
    },
  }),
};
