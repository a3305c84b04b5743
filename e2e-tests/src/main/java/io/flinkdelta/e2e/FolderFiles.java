package io.flinkdelta.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.flink.util.function.BiConsumerWithException;

/** Copies a local folder to a store. */
final class FolderFiles {
    private FolderFiles() {}

    /** Passes on the files in order, each with its key, which is the prefix and the file's relative path. */
    static <E extends Exception> void copy(Path folder, String prefix, BiConsumerWithException<String, byte[], E> put)
            throws IOException, E {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                put.accept(prefix + "/" + folder.relativize(file), Files.readAllBytes(file));
            }
        }
    }
}
