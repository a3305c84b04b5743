package io.flinkdelta.e2e;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.flink.util.function.BiConsumerWithException;

/** Copies a local folder to a store. */
final class FolderFiles {
    private FolderFiles() {}

    /** Passes on each file with its key, which is the prefix and the file's relative path. */
    static void copy(Path folder, String prefix, BiConsumerWithException<String, byte[], Exception> put)
            throws Exception {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                put.accept(prefix + "/" + folder.relativize(file), Files.readAllBytes(file));
            }
        }
    }
}
