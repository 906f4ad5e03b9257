package heaplight.ide;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be checked of the IDE's part with no IDE. */
class PlatformUseTest {
  private static final Path MAIN = Path.of("editors/jetbrains/src/main");
  private static final Path RESOURCES = MAIN.resolve("resources");
  private static final Path IDE = MAIN.resolve("java/heaplight/ide");
  private static final String PAGE = read(Path.of("docs/jetbrains-platform.md"));
  private static final String PLUGIN = read(RESOURCES.resolve("META-INF/plugin.xml"));
  private static final String SOURCES =
      filesIn(IDE).stream().map(PlatformUseTest::read).collect(Collectors.joining());
  private static final List<String> PLATFORM_JARS =
      Stream.of("core", "extensions", "platform-api", "platform-impl", "util", "util-rt")
          .map("/usr/share/java/intellij-%s.jar"::formatted)
          .toList();

  @Test
  void thePageListsEveryImportAndExtensionPoint() {
    for (String name : matches(SOURCES, "import (?!java|heaplight|com\\.google)([\\w.]+);")) {
      int dot = name.lastIndexOf('.');
      String folder = quoted(name.substring(0, dot).replace("com.intellij.", ""));
      String type = quoted(name.substring(dot + 1));
      assertTrue(PAGE.lines().anyMatch(row -> row.contains(folder) && row.contains(type)), name);
    }
    String extensions = PLUGIN.split("</?extensions")[1];
    for (String point : matches(extensions, "<(\\w+)")) {
      assertTrue(PAGE.contains(quoted(point)), point);
    }
  }

  @Test
  void pluginXmlNamesOnlyWhatExists() throws Exception {
    for (Path file : filesIn(RESOURCES)) {
      DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile());
    }
    for (String name : matches(PLUGIN, "\"heaplight\\.ide\\.([\\w$]+)\"")) {
      String[] path = name.split("\\$");
      String declaration = "public (static )?final class (" + path[path.length - 1] + ") ";
      assertFalse(matches(read(IDE.resolve(path[0] + ".java")), declaration).isEmpty(), name);
    }
    for (String icon : matches(PLUGIN + SOURCES, "\"/(icons/\\w+)\\.svg\"")) {
      assertTrue(Files.exists(RESOURCES.resolve(icon + ".svg")), icon);
      assertTrue(Files.exists(RESOURCES.resolve(icon + "_dark.svg")), icon);
    }
    for (String file : matches(PLUGIN, "config-file=\"(.+?)\"")) {
      assertTrue(Files.exists(RESOURCES.resolve("META-INF").resolve(file)), file);
    }
    for (String action : matches(PLUGIN + SOURCES, "(?:ref=|getAction\\()\"(.+?)\"")) {
      assertTrue(PLUGIN.contains("<action id=\"" + action + "\""), action);
    }
    assertEquals(
        matches(read(IDE.resolve("Command.java")), "static final class (\\w+)"),
        matches(PLUGIN, "Command\\$(\\w+)"));
  }

  @Test
  void compilesAgainstBuild183ButForTheNamesThatThePageMarks(@TempDir Path classes)
      throws IOException {
    boolean hasJars = PLATFORM_JARS.stream().map(Path::of).allMatch(Files::exists);
    if (!hasJars) {
      String reason = "Debian's libintellij-*-java packages are missing";
      assertFalse("true".equals(System.getenv("CI")), reason);
      System.err.println("SKIPPED compiling heaplight.ide: " + reason + ".");
      assumeTrue(hasJars, reason);
    }
    Set<String> unknown = new TreeSet<>();
    List<String> faults = new ArrayList<>();
    for (var error : compile(classes)) {
      String message = error.getMessage(Locale.ROOT);
      String rest = error.getSource().getCharContent(true).toString();
      rest = rest.substring((int) error.getStartPosition());
      switch (error.getCode().replaceAll("^compiler\\.err\\.|\\.location.*", "")) {
        case "cant.resolve" -> unknown.add(first(message, "symbol: +\\w+ (\\w+)"));
        case "doesnt.exist" -> unknown.add(first(rest, "\\b([A-Z]\\w+)"));
        case "cant.apply.symbol" -> unknown.add(first(message, "^\\w+ (\\w+)"));
        case "method.does.not.override.superclass" -> {
          if (!PAGE.contains(quoted(first(rest, "(\\w+)\\(")))) {
            faults.add(error.toString());
          }
        }
        // What a call on an unknown class throws is unknown too.
        case "except.never.thrown.in.try" -> {}
        default -> faults.add(error.toString());
      }
    }
    assertEquals(List.of(), faults);
    assertEquals(matches(PAGE, "`(\\w+)`†"), unknown);
  }

  private static List<Diagnostic<? extends JavaFileObject>> compile(Path classes)
      throws IOException {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var errors = new DiagnosticCollector<JavaFileObject>();
    String classPath =
        String.join(File.pathSeparator, PLATFORM_JARS)
            + File.pathSeparator
            + System.getProperty("java.class.path");
    // Left alone, javac would stop at the imports and check no method's body.
    List<String> options =
        List.of(
            "-XDshould-stop.ifError=FLOW",
            "-Xmaxerrs",
            "9999",
            "-Xdiags:verbose",
            "-proc:none",
            "-nowarn",
            "-cp",
            classPath,
            "-d",
            classes.toString());
    try (var files = compiler.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
      var sources = files.getJavaFileObjectsFromPaths(filesIn(IDE));
      compiler.getTask(null, files, errors, options, null, sources).call();
    }
    return errors.getDiagnostics().stream()
        .filter(error -> error.getKind() == Diagnostic.Kind.ERROR)
        .toList();
  }

  /** The last group of each match. */
  private static Set<String> matches(String text, String pattern) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(match.groupCount()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static String first(String text, String pattern) {
    var matcher = Pattern.compile(pattern).matcher(text);
    assertTrue(matcher.find(), text);
    return matcher.group(1);
  }

  private static String quoted(String name) {
    return "`" + name + "`";
  }

  private static List<Path> filesIn(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
