package io.flinkdelta.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.flink.util.FileUtils;

/** A copy of a table whose commits appear one by one, as if a writer were making them. */
final class GrowingTable {
    private final Path root;
    private final Path unpublished;

    /** Makes the copy in a folder, with no commit yet. */
    GrowingTable(Path original, Path folder) throws IOException {
        root = folder.resolve(original.getFileName());
        unpublished = folder.resolve("unpublished");
        FileUtils.copy(
                new org.apache.flink.core.fs.Path(original.toUri()),
                new org.apache.flink.core.fs.Path(root.toUri()),
                false);
        Files.move(root.resolve("_delta_log"), unpublished);
        Files.createDirectory(root.resolve("_delta_log"));
    }

    Path root() {
        return root;
    }

    /** Both versions are inclusive. */
    void publish(long first, long last) throws IOException {
        for (long version = first; version <= last; version++) {
            String name = String.format(Locale.ROOT, "%020d.json", version);
            Files.move(unpublished.resolve(name), root.resolve("_delta_log").resolve(name));
        }
    }
}
