// A news feed that shows its ten latest stories, yet never forgets one.
// Each line of input publishes a thousand more, or as many as it says.
import 'dart:async';
import 'dart:convert';
import 'dart:io';

class Story {
  Story(this.id) : headline = 'Story $id', thumbnail = Thumbnail();

  final int id;
  final String headline;
  final Thumbnail thumbnail;
}

class Thumbnail {
  final pixels = List.filled(64, 0);
}

/// Tells what is on the screen when the colours change.
class Theme {
  final listeners = <void Function()>[];
}

class StoryCard {
  StoryCard(this.story, this.theme) {
    theme.listeners.add(repaint);
  }

  final Story story;
  final Theme theme;

  void repaint() => story.thumbnail.pixels.fillRange(0, 64, story.id);

  void dispose() {}
}

class Feed {
  final theme = Theme();
  final cards = <StoryCard>[];
  var published = 0;

  void publish(int count) {
    for (var i = 0; i < count; i++) {
      cards.add(StoryCard(Story(++published), theme));
      if (cards.length > 10) cards.removeAt(0).dispose();
    }
  }
}

final feed = Feed();

/// With `--timer`, it also publishes by itself.
Future<void> main(List<String> arguments) async {
  if (arguments.contains('--timer')) {
    Timer.periodic(const Duration(milliseconds: 100), (_) => feed.publish(20));
  }
  print('Press Enter to publish stories.');
  await for (final line
      in stdin.transform(utf8.decoder).transform(const LineSplitter())) {
    feed.publish(int.tryParse(line) ?? 1000);
    print('${feed.published} published, ${feed.cards.length} shown');
  }
}
