package io.flinkdelta.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** A copy of a real writer's table whose log grows a version at a time, as it did when it was written. */
public final class Replay {
    private final Path root;
    private final Path unpublished;
    private long newest = -1;

    /** Begins with the versions up to one. The copy is at {@code table} in the folder. */
    public Replay(String name, Path folder, long version) throws IOException {
        root = folder.resolve("table");
        unpublished = folder.resolve("unpublished");
        Tables.copy(name, root);
        Files.move(root.resolve("_delta_log"), unpublished);
        Files.createDirectory(root.resolve("_delta_log"));
        publishUpTo(version);
    }

    public Path root() {
        return root;
    }

    public long newest() {
        return newest;
    }

    public void publishUpTo(long version) throws IOException {
        while (newest < version) {
            newest++;
            for (String suffix : List.of("json", "crc", "checkpoint.parquet")) {
                Path file = Tables.logFile(root, newest, suffix);
                if (suffix.equals("json") || Files.exists(unpublished.resolve(file.getFileName()))) {
                    Files.move(unpublished.resolve(file.getFileName()), file, StandardCopyOption.ATOMIC_MOVE);
                }
            }
        }
    }
}
