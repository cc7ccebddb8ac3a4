/** The export's id goes into the address, so a reload picks the export up where it is. */
export const PAGE = `<!doctype html>
<html lang="en">
<title>Export customers</title>
<h1>Export customers</h1>
<form>
  <label>Rows <input name="rows" type="number" min="1" max="100000" value="10000" required></label>
  <button>Export</button>
  <button type="button" id="cancel" hidden>Cancel</button>
</form>
<p><progress aria-label="Progress" value="0"></progress> <output></output> <a hidden>Download</a></p>
<pre></pre>
<script type="module">
  const [form, cancel, bar, state, link, log] = ['form', '#cancel', 'progress', 'output', 'a', 'pre'].map((selector) =>
    document.querySelector(selector),
  );
  const address = () => '/exports/' + encodeURIComponent(location.hash.slice(1));
  let events;

  function follow() {
    events?.close();
    if (!location.hash) return;
    events = new EventSource(address() + '/events');
    events.onmessage = ({ data }) => {
      const status = JSON.parse(data);
      const ended = ['succeeded', 'failed', 'cancelled'].includes(status.state);
      if (ended) events.close();
      state.value = status.state;
      bar.value = status.state === 'succeeded' ? 1 : (status.progress ?? 0);
      log.textContent = status.logs.join('\\n');
      cancel.hidden = ended;
      link.hidden = status.state !== 'succeeded';
      link.href = address() + '/file';
    };
    events.onerror = () => {
      state.value = events.readyState === EventSource.CLOSED ? 'not available' : 'reconnecting';
    };
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    const { id, error } = await (await fetch('/exports?rows=' + form.rows.value, { method: 'POST' })).json();
    if (id) location.hash = id;
    else state.value = error;
  };
  cancel.onclick = () => fetch(address(), { method: 'DELETE' });
  addEventListener('hashchange', follow);
  follow();
</script>
`;
