package io.flinkdelta.testing;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.table.options.TableOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The tables under {@code src/test/tables}, which real writers made. */
public final class Tables {
    private static final Path ROOT = Path.of("src/test/tables").toAbsolutePath();

    private Tables() {}

    /** The storage as a table without options reads it. */
    public static final FileIO IO = open("/").io();

    /** Takes a path or a URI. */
    public static DeltaTable open(Object path) {
        return TableOptions.parse(Map.of("path", path.toString()), List.of(), ZoneOffset.UTC)
                .table();
    }

    /** Opens a table with no pause between the attempts of a request. */
    public static DeltaTable open(Object path, int retries, Duration timeout) {
        return TableOptions.parse(
                        Map.of(
                                "path",
                                path.toString(),
                                "storage.max-retries",
                                Integer.toString(retries),
                                "storage.retry-delay",
                                "1 micro",
                                "storage.request-timeout",
                                timeout.toMillis() + " ms"),
                        List.of(),
                        ZoneOffset.UTC)
                .table();
    }

    public static Location locate(Object path) {
        return open(path).root();
    }

    /** For reading only. */
    public static Path named(String name) {
        return ROOT.resolve(name);
    }

    /** A copy to change. Its files are dated an hour back, as those of a settled table are. */
    public static void copy(String name, Path to) throws IOException {
        FileTime time = FileTime.from(Instant.now().minusSeconds(3600));
        try (Stream<Path> tree = Files.walk(named(name))) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                Path copy = to.resolve(named(name).relativize(file));
                Files.createDirectories(copy.getParent());
                Files.setLastModifiedTime(Files.copy(file, copy), time);
            }
        }
    }

    /** The log file of a version, such as {@code logFile(table, 3, "json")}. */
    public static Path logFile(Path table, long version, String suffix) {
        return table.resolve("_delta_log").resolve(String.format(Locale.ROOT, "%020d.%s", version, suffix));
    }
}
