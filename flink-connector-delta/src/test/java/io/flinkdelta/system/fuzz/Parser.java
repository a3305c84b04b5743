package io.flinkdelta.system.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One of the project's parsers, as a fuzzer sees it. */
public interface Parser {
    /** Sound inputs, from the fixtures. */
    List<byte[]> seeds() throws IOException;

    /** Parses the input, and uses all of the result. It may write to the folder, which is the same each time. */
    void parse(byte[] input, Path scratch) throws IOException;

    /** The files of the fixtures whose paths match, up to a size that a fuzzer can work on. */
    static List<byte[]> fixtures(String pattern) throws IOException {
        List<byte[]> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Tables.named(""))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                if (file.toString().matches(pattern) && Files.size(file) < 40_000) {
                    found.add(Files.readAllBytes(file));
                }
            }
        }
        return found;
    }

    /** What each action in the fixtures' commits has under a name. */
    static Stream<JsonNode> inCommits(String field) throws IOException {
        ObjectMapper json = new ObjectMapper();
        List<JsonNode> found = new ArrayList<>();
        for (byte[] commit : fixtures(".*/\\d{20}\\.json")) {
            json.readerFor(JsonNode.class)
                    .<JsonNode>readValues(commit)
                    .forEachRemaining(action -> found.addAll(action.findValues(field)));
        }
        return found.stream().distinct();
    }

    /** Writes a file without a modification time, so that nothing caches it or waits for it. */
    static Path write(Path file, byte[] bytes) throws IOException {
        if (!Files.deleteIfExists(file)) {
            Files.createDirectories(file.getParent());
        }
        return Files.setLastModifiedTime(Files.write(file, bytes), FileTime.fromMillis(0));
    }
}
