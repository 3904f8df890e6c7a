#include "search/retrieval/retrieval.hpp"

#include "search/index/catalog.hpp"
#include "search/retrieval/hits.hpp"
#include "search/retrieval/matcher.hpp"
#include "search/retrieval/spelling.hpp"

namespace weft::search {
namespace {

bool can_match_in_part(const Query& query) {
  return query.required.size() > 1 &&
         !std::all_of(query.required.begin(), query.required.end(), std::mem_fn(&Clause::quoted));
}

Ranking rank_matches(Sqlite& database, const Collection& collection, const Query& query) {
  Lexicon lexicon(database, collection);
  Terms terms = lexicon.terms_of(query);
  Matcher whole(database, collection, lexicon.statistics(), query, terms);
  Candidates found;
  Results results;
  results.total_is_exact = whole.find_whole_matches(found);

  if (found.size() == 0 && (query.excluded.empty() || !whole.matches_but_for_exclusions())) {
    results.spelling = respell(database, lexicon, query);
    if (const Query loose = query.with_names_split(); can_match_in_part(loose)) {
      if (loose.required.size() != terms.size()) terms = lexicon.terms_of(loose);
      results.total_is_exact =
          Matcher(database, collection, lexicon.statistics(), loose, terms).find_partial_matches(found);
      results.partial = found.size() > 0;
    }
  }
  results.total = found.size();
  return {std::move(terms), found.top(found.size()), std::move(results)};
}

}  // namespace

Results retrieve(Sqlite& database, const Crawls& crawls, const Request& request, Rankings& rankings) {
  recheck_losses(database, crawls);
  const Query query = Query::parse(request.query);
  if (query.asks_for_nothing()) return {};
  const Collection& collection = request.images ? image_collection : page_collection;
  const Ranking* ranking = rankings.find(request);
  if (ranking == nullptr) ranking = &rankings.keep(request, rank_matches(database, collection, query));

  std::span matches(ranking->matches);
  matches = matches.subspan(std::min(request.offset, matches.size()));
  matches = matches.first(std::min(request.limit, matches.size()));
  Results results = ranking->summary;
  results.hits = make_hits(database, crawls, collection, query, ranking->terms, matches);
  for (Hit& hit : results.hits) hit.partial = results.partial;
  return results;
}

}  // namespace weft::search
