package io.flinkdelta.storage;

import java.io.EOFException;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** One attempt at each thing that is asked of Flink's file system about a path. {@link Requests} makes them. */
record FileSystemCalls(Path path, boolean isLocal) {
    private static final int LIST_ATTEMPTS = 10;

    @Nullable StoredFile stat() throws IOException {
        if (isLocal) {
            return LocalFiles.stat(local());
        }

        FileStatus status = status();
        return status == null || status.isDir() ? null : stored(status);
    }

    boolean isFolder() throws IOException {
        if (isLocal) {
            return LocalFiles.isFolder(local());
        }

        FileStatus status = status();
        return status != null && status.isDir();
    }

    private java.nio.file.Path local() {
        return new File(path.getPath()).toPath();
    }

    private @Nullable FileStatus status() throws IOException {
        try {
            return path.getFileSystem().getFileStatus(path);
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    List<StoredFile> listFiles(String after, boolean isOnS3) throws IOException {
        if (isLocal) {
            return LocalFiles.listFrom(local(), after);
        }
        List<StoredFile> tail =
                isOnS3 && !after.isEmpty() ? S3Listing.listFrom(path.getFileSystem(), path, after) : null;
        return tail != null ? tail : listAllFiles();
    }

    private List<StoredFile> listAllFiles() throws IOException {
        return entries()
                .filter(entry -> !entry.isDir())
                .map(FileSystemCalls::stored)
                .toList();
    }

    List<String> listFolders() throws IOException {
        return entries()
                .filter(FileStatus::isDir)
                .map(entry -> entry.getPath().getName())
                .toList();
    }

    private Stream<FileStatus> entries() throws IOException {
        IOException failure = null;
        for (int attempt = 0; attempt < LIST_ATTEMPTS; attempt++) {
            try {
                FileStatus[] entries = path.getFileSystem().listStatus(path);
                if (entries != null) {
                    return Stream.of(entries);
                }
            } catch (FileNotFoundException e) {
                // A local listing also fails when a writer's temporary file vanishes under it.
                failure = e;
            }
            if (!path.getFileSystem().exists(path)) {
                return Stream.empty();
            }
        }
        throw new IOException("Cannot list " + path + ", although it exists", failure);
    }

    private static StoredFile stored(FileStatus status) {
        return new StoredFile(status.getPath().getName(), status.getLen(), status.getModificationTime());
    }

    FSDataInputStream open() throws IOException {
        return path.getFileSystem().open(path);
    }

    /** Takes the file's size, or where the last read of it will end. */
    FSDataInputStream openForRanges(long size) throws IOException {
        FSDataInputStream stream = isLocal ? null : S3aFiles.open(path.getFileSystem(), path, size);
        return stream != null ? stream : open();
    }

    /**
     * Finds out why a read has failed, given the sizes that the file may have. Presto's plugin reports a missing file as it
     * does any other failure, and a broken connection can look like the file's end.
     */
    IOException diagnose(Exception failure, long least, long most) {
        IOException checked = failure instanceof IOException io ? io : new IOException(failure);
        if ((failure instanceof FileNotFoundException && !isLocal)
                || Thread.currentThread().isInterrupted()) {
            return checked;
        }
        try {
            StoredFile file = stat();
            if (file == null) {
                return (IOException) new FileNotFoundException(path.toString()).initCause(failure);
            } else if (file.size() < least || file.size() > most) {
                return new WrongSizeException(file.size(), least);
            }
        } catch (IOException e) {
            checked.addSuppressed(e);
        }
        // Java reports a local file as not found when it is forbidden, too, or when no more files can be open.
        return failure instanceof EOFException || failure instanceof FileNotFoundException
                ? new IOException("The storage has not given all of " + path, failure)
                : checked;
    }
}
