// A program for the browser's tests to record: it grows a list, churns through strings and leaks a little.
#include <memory>
#include <string>
#include <vector>

struct Item {
  long price = 0;
  long stock = 0;
};

Item* volatile forgotten = nullptr;

std::vector<std::unique_ptr<Item>> load_items() {
  std::vector<std::unique_ptr<Item>> items;
  while (items.size() < 2000) items.push_back(std::make_unique<Item>());
  return items;
}

std::size_t print_labels() {
  std::size_t letters = 0;
  for (int label = 0; label < 300; ++label) letters += std::string(999, 'x').size();
  return letters;
}

void forget_item() { forgotten = new Item; }

int main() {
  const auto items = load_items();
  forget_item();
  return print_labels() > items.size() ? 0 : 1;
}
