
// This is appended to each script. It calls the script's `render` with the model of the box around it, for the
// reason that scripted.py gives. `onModel` listens to that model until the view is removed, and `removed` is an
// AbortSignal for that moment.

export default {
  async render({ model: script, el }) {
    const model = await script.widget_manager.get_model(script.get("box_id"));
    const removal = new AbortController();
    // The third argument is the listener's context, by which `model.off` finds all of this view's listeners.
    const onModel = (event, listener) => model.on(event, listener, removal);
    render({ model, el, onModel, removed: removal.signal });
    return () => {
      model.off(null, null, removal);
      removal.abort();
    };
  },
};
