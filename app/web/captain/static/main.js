export default function show(view, path) {}
