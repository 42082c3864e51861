/* global searchWorker */

// MkDocs' search takes - : + ^ ~ for operators, and hangs on a query such as --device or search:BOT.
addEventListener("DOMContentLoaded", () => {
  const send = searchWorker.postMessage.bind(searchWorker);
  searchWorker.postMessage = ({ query }) => send({ query: query.replace(/[-:+^~=]/g, " ") });
});
