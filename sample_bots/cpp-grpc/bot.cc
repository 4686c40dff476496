// A Durak bot to build on. Try it with `arena check .` and `arena match . lowest`.
// bot.proto explains every field of a turn.
#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "bot.grpc.pb.h"

using namespace arena::v1;

int rank_of(Card card) { return card / 10; }
int suit_of(Card card) { return card % 10; }

// Returns one of turn.legal_moves(): here the lowest card, trumps last.
Move play(const Turn& turn) {
  auto cost = [&](const Move& move) {
    if (move.card() == CARD_UNSPECIFIED) return 1000;  // take or pass
    return rank_of(move.card()) + (suit_of(move.card()) == suit_of(turn.trump_card()) ? 100 : 0);
  };
  return *std::min_element(turn.legal_moves().begin(), turn.legal_moves().end(),
                           [&](const Move& a, const Move& b) { return cost(a) < cost(b); });
}

int main() {
  const char* address = std::getenv("ARENA_ADDRESS");
  const char* token = std::getenv("ARENA_TOKEN");
  if (!address) {
    std::cerr << "The arena starts this itself. Try: arena match . lowest\n";
    return 1;
  }
  auto arena = BotService::NewStub(grpc::CreateChannel(address, grpc::InsecureChannelCredentials()));
  grpc::ClientContext context;
  auto stream = arena->Play(&context);

  // More tables are quicker. Then keep any memory of a game by turn.table_id(), and answer only
  // as many turns as the time limit allows: the rest are asked again.
  BotMessage message;
  message.mutable_hello()->set_protocol_version(1);
  message.mutable_hello()->set_max_tables(1);
  message.mutable_hello()->set_token(token ? token : "");

  Request request;
  while (stream->Write(message) && stream->Read(&request)) {
    message.Clear();
    Reply* reply = message.mutable_reply();
    reply->set_request_id(request.id());
    for (const Turn& turn : request.turns()) *reply->add_answers()->mutable_move() = play(turn);
  }
}
