package io.flinkdelta.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a platform team puts in a Flink distribution.
 *
 * @param lib the jars in {@code lib}, including Flink's own
 * @param settings the entries of {@code config.yaml}
 */
record Installation(List<Path> lib, List<Path> plugins, Map<String, String> settings) {
    /** The jars in a folder, and nothing else. */
    static Installation of(Path folder) throws IOException {
        try (Stream<Path> jars = Files.list(folder)) {
            return new Installation(jars.sorted().toList(), List.of(), Map.of());
        }
    }
}
