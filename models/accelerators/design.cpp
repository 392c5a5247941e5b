#include "models/accelerators/design.hpp"

#include <stdexcept>
#include <utility>

#include "models/accelerators/multiplier.hpp"
#include "models/accelerators/schemes.hpp"

namespace pqvp {
namespace {

std::vector<Design>& new_designs() {
  static std::vector<Design> designs;
  return designs;
}

}  // namespace

std::vector<Design> take_new_designs() { return std::exchange(new_designs(), {}); }

void add_design(Design design) { new_designs().push_back(std::move(design)); }

void check_description(const Core& core) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw std::invalid_argument(rule);
  };
  const CoreDescription description = core.describe();
  const auto has = [&](std::size_t s) { return description.streams[s].word_bytes != 0; };
  const auto [product, hash, scheme] = core.services();
  require(description.design >= 0x100, "its design number must be 0x100 or more");
  require(description.counters.size() <= max_core_counters, "it may have at most 32 counters");
  if (product.rings != 0) {
    const pqvp_ring* const usual = pqvp_ring_by_id(product.usual_ring);
    require(usual != nullptr && (product.rings & pqvp_bit(usual->id)) != 0,
            "its usual ring must be one of its rings");
    require(product.longest_sum >= 1, "its longest_sum must be 1 or more");
    require(has(small_stream) && has(large_stream) && (has(addend_stream) || !product.takes_addend),
            "it needs a stream for each operand of a product");
  }
  require(scheme.schemes == 0 || (scheme.usual_scheme < all_schemes().size() &&
                                  (scheme.schemes & pqvp_bit(scheme.usual_scheme)) != 0),
          "its usual scheme must be one of its schemes");
  require((product.rings | hash.functions | scheme.schemes) == 0 || (has(0) && has(output_stream)),
          "it needs input 0 and an output for its service");
}

}  // namespace pqvp
