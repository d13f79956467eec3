
// This ends each script, and calls its `render` with the model of the box around it. scripted.py says why.

export default {
  async render({ model: script, el }) {
    const model = await script.widget_manager.get_model(script.get("box_id"));
    const removal = new AbortController();
    const onModel = (event, action) => model.on(event, action, removal);
    render({ model, el, onModel, removed: removal.signal });
    return () => {
      model.off(null, null, removal);
      removal.abort();
    };
  },
};
