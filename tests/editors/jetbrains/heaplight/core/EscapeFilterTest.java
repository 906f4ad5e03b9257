package heaplight.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class EscapeFilterTest {
  @Test
  void removesSequencesWhereverThePiecesEnd() {
    String text =
        "\033[01;31m\033[Kerror\033(B: \033]8;;https://gcc.gnu.org\033\\é\033]8;;\007\t[1]\0\r\n";
    for (int cut = 0; cut <= text.length(); cut++) {
      var filter = new EscapeFilter();
      assertEquals(
          "error: é\t[1]\r\n",
          filter.plain(text.substring(0, cut)) + filter.plain(text.substring(cut)));
    }
  }

  @Test
  void endsAnUnfinishedSequenceWithItsLine() {
    assertEquals("a\nb", new EscapeFilter().plain("a\033]0;title\nb"));
  }
}
