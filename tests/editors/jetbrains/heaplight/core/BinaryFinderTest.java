package heaplight.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BinaryFinderTest {
  @TempDir private Path folder;
  private Path program;

  @BeforeEach
  void install() throws IOException {
    program = Files.createFile(Files.createDirectory(folder.resolve("bin")).resolve("heaplight"));
    assertTrue(program.toFile().setExecutable(true));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " heaplight ",
        "~/bin/heaplight",
        "bin/heaplight",
        "$PROJECT_DIR$/bin/heaplight"
      })
  void findsIt(String setting) {
    assertEquals(
        program,
        new BinaryFinder("Linux", "/absent:" + program.getParent(), folder, folder).find(setting));
  }

  @Test
  void ignoresARelativeEntryOfPath() {
    String relative = Path.of("").toAbsolutePath().relativize(program.getParent()).toString();
    checkRefusal("Linux", relative, "", "The heaplight program is not on PATH. Install it");
  }

  @Test
  void saysWhatIsWrong() {
    checkRefusal("Linux", "", "./bin", "./bin is not an executable file. Give");
    checkRefusal("Linux", "", "/absent/\0", "/absent/\0 was not found. Give");
    checkRefusal("Mac OS X", "", program.toString(), "Heaplight runs on Linux. Open");
  }

  private void checkRefusal(String system, String searchPath, String setting, String start) {
    var finder = new BinaryFinder(system, searchPath, folder, folder);
    String message = assertThrows(UserError.class, () -> finder.find(setting)).getMessage();
    assertTrue(message.startsWith(start), message);
  }
}
