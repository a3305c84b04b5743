package io.flinkdelta.flink.filesystem;

import io.flinkdelta.common.io.FileInfo;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the status and listings of {@code file:} paths. Flink's local file system reports every failed status call as a
 * missing file, so an outage of a network mount would look like the end of a log.
 */
final class LocalFiles {
    private LocalFiles() {}

    /** Returns null if there is nothing at the path. */
    private static @Nullable BasicFileAttributes attributes(Path path) throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return null;
        } catch (FileSystemException e) {
            // Java has no exception of its own for a path that leads through a regular file.
            if (path.getParent() != null && !isFolder(path.getParent())) {
                return null;
            }
            throw e;
        }
    }

    static boolean isFolder(Path path) throws IOException {
        BasicFileAttributes attributes = attributes(path);
        return attributes != null && attributes.isDirectory();
    }

    /** Returns null unless there is a file at the path. */
    static @Nullable FileInfo status(Path path) throws IOException {
        BasicFileAttributes attributes = attributes(path);
        return attributes == null || attributes.isDirectory()
                ? null
                : new FileInfo(
                        path.getFileName().toString(),
                        attributes.size(),
                        attributes.lastModifiedTime().toMillis());
    }

    /** Lists the files whose names sort after the given text, without reading the status of the others. */
    static List<FileInfo> listFrom(Path folder, String after) throws IOException {
        List<FileInfo> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(
                folder, entry -> entry.getFileName().toString().compareTo(after) > 0)) {
            for (Path entry : entries) {
                // A writer's temporary file can vanish during the listing.
                Optional.ofNullable(status(entry)).ifPresent(files::add);
            }
        } catch (NoSuchFileException | NotDirectoryException e) {
            return List.of();
        }
        return files;
    }
}
