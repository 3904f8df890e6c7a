// A Vue site that keeps its routes in the fragment. #/articles/N shows /api/N.json.

/* global Vue, VueRouter */

const Page = {
  props: ["number"],
  /** @param {{number: string}} properties */
  async setup({ number }) {
    const article = await (await fetch(`/api/${number}.json`)).json();
    document.title = article.title;
    return { article };
  },
  template: `
    <nav><RouterLink v-for="n in article.related" :to="'/articles/' + n">Note {{ n }}</RouterLink></nav>
    <main><h1>{{ article.title }}</h1><p v-for="text in article.paragraphs">{{ text }}</p></main>`,
};

const router = VueRouter.createRouter({
  history: VueRouter.createWebHashHistory(),
  routes: [
    { path: "/", redirect: "/articles/0" },
    { path: "/articles/:number", component: Page, props: true },
  ],
});

Vue.createApp({
  template: `<RouterView v-slot="{ Component }"><Suspense><component :is="Component" /></Suspense></RouterView>`,
})
  .use(router)
  .mount("#app");
