// Reads the arena's lines, and answers each turn with the move that the bot chooses.
#pragma once

#include <algorithm>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

struct Card {
  int rank;   // from 6 to 14, the ace
  char suit;  // 'C', 'D', 'H' or 'S'
  bool operator==(Card other) const { return rank == other.rank && suit == other.suit; }
};

// One choice in a turn.
struct Move {
  std::string word;          // such as "9C", "transfer:9C", "take" or "pass"
  std::optional<Card> card;  // none for take and pass
  bool is_transfer;
};

// All that the bot may know in one turn. Seats count from 0, clockwise.
struct View {
  std::vector<Move> legal_moves;  // never empty
  std::vector<Card> hand;         // lowest first
  Card trump_card;                // its suit is trumps
  int stock_size;                 // the cards left to draw

  std::vector<Card> attacks;     // this bout's attack cards, in the order laid
  std::vector<Card> defences;    // the cards that beat them, in the same order
  int seat, attacker, defender;  // this bot's seat, and those of the bout
  bool taking;                   // the defender has said take, and cards may still be thrown in
  int attack_cap;                // the most attack cards that this bout may have

  std::vector<int> hand_sizes;          // by seat
  std::vector<std::vector<Card>> seen;  // by seat, the cards known to be in that hand
  std::vector<Card> discards;           // the cards that have left play
  std::vector<std::string> events;      // what happened since the last turn, such as "0:attack:9D"

  std::map<std::string, int> rules;  // such as "players" or "transfer"; 1 is yes
  int series, round;
  std::vector<int> score;  // by seat
  int milliseconds_left;
  int milliseconds_in_bank;  // the part of those that is kept if unspent; 0 with no time bank
  int milliseconds_added;    // what the bank gains after each move
  unsigned seed;  // for chance, use std::mt19937(view.seed), so that games repeat
};

// Reads the card that ends a word, such as "9C", "transfer:9C" or "0:9C".
inline Card read_card(const std::string& word) {
  int rank = 6 + std::string("6789TJQKA").find(word[word.size() - 2]);
  return {rank, word.back()};
}

inline Move read_move(const std::string& word) {
  if (word == "take" || word == "pass") return {word, std::nullopt, false};
  return {word, read_card(word), word.find("transfer:") == 0};
}

// The words of each line, under the line's name.
using Lines = std::unordered_map<std::string, std::vector<std::string>>;

inline View read_view(Lines& lines) {
  auto number = [&](const char* name, unsigned at = 0) {
    auto& words = lines[name];
    return at < words.size() ? std::stoul(words[at]) : 0;
  };
  View view;
  for (auto& word : lines["moves"]) view.legal_moves.push_back(read_move(word));
  for (auto& word : lines["hand"]) view.hand.push_back(read_card(word));
  view.trump_card = read_card(lines["trump"][0]);
  view.stock_size = number("stock");
  for (auto& word : lines["attacks"]) view.attacks.push_back(read_card(word));
  for (auto& word : lines["defences"]) view.defences.push_back(read_card(word));
  view.seat = number("seat");
  view.attacker = number("attacker");
  view.defender = number("defender");
  view.taking = number("taking") == 1;
  view.attack_cap = number("cap");
  for (auto& word : lines["sizes"]) view.hand_sizes.push_back(std::stoi(word));
  view.seen.resize(view.hand_sizes.size());
  for (auto& word : lines["seen"]) view.seen.at(std::stoi(word)).push_back(read_card(word));
  for (auto& word : lines["discards"]) view.discards.push_back(read_card(word));
  view.events = lines["events"];
  for (auto& word : lines["rules"]) {
    auto sign = word.find('=');
    view.rules[word.substr(0, sign)] = std::stoi(word.substr(sign + 1));
  }
  view.series = number("series");
  view.round = number("round");
  for (auto& word : lines["score"]) view.score.push_back(std::stoi(word));
  view.milliseconds_left = number("time");
  view.milliseconds_in_bank = number("bank");
  view.milliseconds_added = number("bank", 1);
  view.seed = number("seed");
  return view;
}

inline std::string noted;

// Attaches up to 100 characters to this turn's move. Only your own replays show them.
inline void note(const std::string& text) {
  noted = " # " + text.substr(0, 400);  // a character has up to four bytes
  std::replace(noted.begin(), noted.end(), '\n', ' ');
}

// Plays until the input ends.
inline void run(Move play(const View&)) {
  std::ios::sync_with_stdio(false);  // this makes reading quicker
  Lines lines = {{"trump", {"6C"}}};  // a turn that you type needs only its moves line
  for (std::string line; std::getline(std::cin, line);) {
    auto end = std::find(line.begin(), line.end(), ' ');
    std::string name(line.begin(), end);
    auto& words = lines[name];
    words.clear();
    while (end != line.end()) {
      auto start = end + 1;
      end = std::find(start, line.end(), ' ');
      if (start != end) words.emplace_back(start, end);
    }
    if (name == "moves") {  // the last line of a turn
      std::cout << play(read_view(lines)).word << std::exchange(noted, "") << std::endl;
    }
  }
}
