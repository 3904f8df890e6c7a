// Restores the seeds and the roots of the scope. They come from the `roots` table, and also follow from the
// logs: a seed is a URL with no parent, and what it redirects to has depth 0.

#include "engine/cluster/batch.hpp"
#include "engine/rebuild/job.hpp"
#include "store/inbox.hpp"

namespace weft::rebuild {
namespace {

// An item of the scratch list.
struct Origin {
  enum class Kind : uint8_t { seed, guessed_seed, redirect };
  Kind kind = Kind::seed;
  std::string_view url;
  std::string_view from;  // The URL that redirected to it.

  void push(Job& job) const {
    Buffer out;
    wire::put_number(out, static_cast<uint64_t>(kind));
    wire::put_text(out, url);
    wire::put_text(out, from);
    job.scratch.push(out.view());
  }

  static void for_each(Job& job, std::string_view step, const std::function<void(const Origin&)>& visit) {
    uint64_t done = 0;
    job.scratch.for_each([&](std::string_view item) {
      wire::Reader in(item);
      visit({static_cast<Kind>(in.number()), in.text(), in.text()});
      job.progress(step, ++done, 0);
      job.targets.settle();
    });
  }
};

void push_seed(Job& job, const Seed& seed) {
  Origin{seed.scheme_guessed ? Origin::Kind::guessed_seed : Origin::Kind::seed,
         as_crawled(seed.url, job.plan.config.settings.render)}
      .push(job);
}

// Returns false if the scope has this root already. Every shard of a cluster lists the same ones.
bool add_root_once(Job& job, std::string_view url, RootKind kind) {
  const uint64_t kinds = job.scratch.get(Fact::root, url);
  const uint64_t bit = uint64_t{1} << static_cast<unsigned>(kind);
  if ((kinds & bit) != 0) return false;
  job.scratch.put(Fact::root, url, kinds | bit);
  job.targets.add_root(url, kind);
  return true;
}

// These seeds say whether their scheme was guessed, which a root does not. So they are offered first.
void push_waiting_seeds(Job& job, const Source& source) {
  for (const std::filesystem::path& file : inbox::waiting(source.directory())) {
    try {
      inbox::for_each(file, [&](const Seed& seed) { push_seed(job, seed); });
    } catch (const DamageError&) {
      job.summary.lose(file.string() + " is damaged. Give its seeds again with `weft add`.");
    }
  }
  source.state().scan(Table::outbox, [&](Row row) {
    for (const cluster::Message& message : cluster::unpack_batch(row.value)) {
      if (const auto* seed = std::get_if<Seed>(&message)) push_seed(job, *seed);
    }
  });
}

// An http URL without a parent is a seed's fallback if that seed had no scheme. A fallback gets no secrets.
RootKind kind_of_seed(Job& job, std::string_view url) {
  return job.scratch.get(Fact::guessed, url) != 0 ? RootKind::fallback : RootKind::typed;
}

}  // namespace

void note_http_fallback(Job& job, std::string_view https_url) {
  job.scratch.put(Fact::guessed, with_plain_scheme(std::string(https_url)), 1);
}

void note_possible_root(Job& job, std::string_view url, Purpose purpose, const Provenance& provenance) {
  if (provenance.depth != 0) return;
  if (provenance.parent.empty()) {
    if (provenance.scheme_guessed) note_http_fallback(job, url);
    push_seed(job, {std::string(url), provenance.scheme_guessed});
  } else if (purpose == Purpose::page) {
    Origin{Origin::Kind::redirect, url, provenance.parent}.push(job);
  }
}

void restore_roots(Job& job) {
  for (const SeedList* seeds : {&job.order.seeds, &job.plan.config.seeds})
    seeds->for_each([&](const Seed& seed) { push_seed(job, seed); });
  for (const Source& source : job.sources) push_waiting_seeds(job, source);
  for (const Source& source : job.sources) {
    source.state().scan(Table::roots, [&](Row row) {
      for (wire::Reader in(row.value); !in.done(); job.targets.settle()) {
        const std::string_view url = in.text();
        const auto kind = in.below<RootKind>(static_cast<uint64_t>(RootKind::fallback) + 1);
        if (!add_root_once(job, url, kind)) continue;
        if (kind == RootKind::fallback) job.scratch.put(Fact::guessed, url, 1);
        if (kind == RootKind::typed || kind == RootKind::fallback) push_seed(job, {std::string(url)});
      }
    });
  }
  Origin::for_each(job, "Reading seeds", [&](const Origin& origin) {
    if (origin.kind != Origin::Kind::redirect) add_root_once(job, origin.url, kind_of_seed(job, origin.url));
  });
  Origin::for_each(job, "Reading seeds", [&](const Origin& origin) {
    if (origin.kind == Origin::Kind::redirect)
      job.targets.add_root_after_redirect(UrlView(origin.from), UrlView(origin.url));
  });
}

void offer_seeds(Job& job) {
  const Purpose purpose = job.rules().walking() ? Purpose::domain_root : Purpose::page;
  Origin::for_each(job, "Offering seeds", [&](const Origin& origin) {
    if (origin.kind == Origin::Kind::redirect) return;
    LinkBatch batch{{.scheme_guessed = origin.kind == Origin::Kind::guessed_seed}, Offer::seed};
    job.rules().propose(std::string(origin.url), purpose, batch);
    job.targets.owner(UrlView(origin.url)).admit(std::move(batch));
  });
}

}  // namespace weft::rebuild
