// Streamlit resends a component's source on every run, so this only loads the real module.
export default function (component) {
  const url = new URL(`live/static/${component.data.kind}.js`, document.baseURI);
  import(url).then((module) => module.default(component));
}
