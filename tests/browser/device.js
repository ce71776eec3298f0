// A device for `test_any_order.py`: the pages' own modules, under a line and a clock that it sets.

async ({ folder, who, line, skew }) => {
  const spoken = { language: "en", words: {}, plurals: "" };
  const setting = { who, api: "/api", page: "", spoken };
  document.head.append(
    Object.assign(document.createElement("script"), {
      type: "text/plain",
      id: "setting",
      text: JSON.stringify(setting),
    }),
  );
  const [shared, { Journal, inWords }, { Saver }] = await Promise.all(
    ["setting", "journal", "saver"].map((name) => import(`${folder}/common/${name}.js`)),
  );
  const [realFetch, realNow] = [fetch, Date.now];
  const device = { line, skew, held: [], travelling: 0, savers: {}, inWords };
  Date.now = () => realNow() + device.skew;
  window.setTimeout = () => 0; // The test says when time passes.
  window.fetch = async (...request) => {
    const { line } = device;
    if (line === "down") throw new TypeError("There is no line.");
    device.travelling++;
    const reply = await realFetch(...request)
      .then((response) =>
        response.json().then((body) => ({
          ...response,
          ok: response.ok,
          status: response.status,
          json: () => body,
        })),
      )
      .finally(() => device.travelling--);
    if (line === "deaf") throw new TypeError("The reply was lost.");
    if (line === "slow") await new Promise((resolve) => device.held.push(resolve));
    return reply;
  };
  /** Resolves when nothing more will happen by itself. */
  device.rest = async () => {
    do await scheduler.postTask(() => {}, { delay: device.travelling && 1 });
    while (device.travelling);
  };
  for (const [page, route] of [
    ["rate", "rater/save"],
    ["chair", "seat/save"],
  ]) {
    shared.setting.page = page;
    device.savers[page] = new Saver(route, new Journal());
    device.savers[page].retry();
  }
  window.device = device;
  await device.rest();
};
