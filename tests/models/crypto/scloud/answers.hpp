#pragma once

#include "tests/models/crypto/scloud/support.hpp"

namespace pqvp::scloud_test {

/// Those of profile `reference` are the output of the designers' software.
inline constexpr struct Answer {
  const char *name, *alpha, *z, *message, *digest;
} answers[] = {
    {"scloud128", "6d83e7e1d2afc275bc4b7d693d3b642b84aaee49d3e257ba48cf5a3380dad96a",
     "33ec31ec4504b088dc94886b31f8ccb5728c7c0dbc58ba51366e4742b1acc7c1",
     "bd2da2fa0f70bdf6e60f006015c9551d",
     "d3c372b43481a8b742ec4b3bcb20300ed320d45981d194813d9adb1361a18a3f"},
    {"scloud192", "a121359426698838ebd8c0f57bed2ba867a0ca67f1b7c0e193b808dae6c322f3",
     "205f5d5d614236b9884791293b18ca6ceb42e43fbd7a1bb362ff4bae40e675e4",
     "a888708c8f9366dfafd99278cce9da943c818c4fd84794d3",
     "2eb15ac30a605947e78dd66d2d031eeba79448a9164294c0ff7efb3ad5d090e3"},
    {"scloud256", "68506e2b32385b9fedf954077b110f9d4588029a8d6ccd99f65c075fb97c4029",
     "ad20ac9f5faa588dc54c3ac790c7e45021b10cbbf2ef7d37ea50862c4d546726",
     "8ece9bee1d05b09283a8da7dfe35a6374107cf1c71cf8e9b8192279a83e9914a",
     "6ab27c67b31a1fec9087078d2836c38c068a7787b09147c7401f324e9a2c5aef"},
    {"scloud128-reference", "2341a44fb2e5c77012aa5730eabfd4022de38c03f2a19e87ec49c73ad7fdb5d6",
     "a4f72da6072f1100c691cd552b45ec272133e07698e336c66c485d29ccd93c07",
     "42ad81749e428cb108749c171b861ac4",
     "9e067699532b1127e281c9ce99d1c998027cd2fede31198740667a2b4d526962"},
    {"scloud192-reference", "7db60157f516c4a73aff6cf22f18dddcd91de920e14577b8e98d5506e7de023c",
     "ec767769bf310a6e3b84d3aea2d1dc0270881e0feb920839753acb71a0c90487",
     "ea6ce50f7280b4d18a9116146e18577d56419a4f76372f5b",
     "7d2cc00e2abc19e472073686229ae1622bd053d3c85347b314c55cf154afe731"},
    {"scloud256-reference", "ae652485c9595c102cf6187720e3b632e46b6006e983392f47afa004c5c71157",
     "157b9d02335aac86c7822a4204e2fa4431b547a870ea2832d5d313683ab8c125",
     "af5f27e079025bc9550e3c57b9da220b0584577c880cd2d2b50d1a6ada4f9924",
     "eb8d0d04c97a92d676647b6391d00e9ede1a494a3200739235b6183b602ba94b"},
};

/// SHA3-256 of the SHA3-256 digests of sk and ct, and ss.
inline Bytes answer_digest(const Bytes& sk, const Bytes& ct, const Bytes& ss) {
  Bytes all = sha3(sk);
  for (const Bytes& part : {sha3(ct), ss}) all.insert(all.end(), part.begin(), part.end());
  return sha3(all);
}

}  // namespace pqvp::scloud_test
