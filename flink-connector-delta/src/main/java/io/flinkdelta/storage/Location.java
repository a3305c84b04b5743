package io.flinkdelta.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The absolute, normalised address of a file or folder.
 *
 * <p>Only {@link FileNotFoundException} means that a file is absent. Reading any other failure that
 * way would turn an outage into a stale snapshot.
 */
@Internal
public final class Location implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int LIST_ATTEMPTS = 10;
    private static final Pattern PASSWORD = Pattern.compile("(?<=://)[^/@:]*:[^/]*@");

    private final URI uri;

    private Location(URI uri) {
        this.uri = uri;
    }

    /**
     * Takes a URI or a local path as a user types it. As everywhere in Flink, it is not escaped.
     *
     * @throws IllegalArgumentException if it is not a path
     */
    public static Location of(String typed) throws IOException {
        // Flink would take the first folder of //a/b for a host.
        Path path = new Path(typed.replaceFirst("^/+", "/"));
        URI qualified = path.makeQualified(path.getFileSystem()).toUri();
        return at(qualified.getScheme(), qualified.getAuthority(), qualified.getPath());
    }

    private static Location at(String scheme, @Nullable String authority, String path) {
        try {
            String absolute = path.isEmpty() ? "/" : path.replaceAll("/{2,}", "/");
            return new Location(new URI(scheme, authority, absolute, null, null).normalize());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("not a valid path: " + e.getReason());
        }
    }

    /** A file or folder below this one. The name is taken as it is. */
    public Location child(String name) {
        return at(uri.getScheme(), uri.getAuthority(), uri.getPath() + "/" + name);
    }

    /** The file that a URI in the log stands for, when this is the folder it is relative to. */
    public Location resolve(String logPath) {
        LogUri parsed = LogUri.parse(logPath);
        if (parsed.scheme() != null) {
            return at(parsed.scheme(), parsed.authority(), parsed.path());
        }
        return parsed.path().startsWith("/")
                ? at(uri.getScheme(), uri.getAuthority(), parsed.path())
                : child(parsed.path());
    }

    /** Text that is equal for all the ways in which the log can spell one file. */
    public String identify(String logPath) {
        if (LogUri.isPlain(logPath)) {
            return logPath;
        }
        URI file = resolve(logPath).uri;
        URI relative = uri.relativize(file);
        return relative.isAbsolute() ? file.toString() : relative.getPath();
    }

    public String name() {
        String path = uri.getPath();
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The escaped URI, without a password. */
    public String toUriString() {
        return withoutPassword(uri.toString());
    }

    /** Returns null when there is no such file. */
    public @Nullable StoredFile stat() throws IOException {
        try {
            FileStatus status = fileSystem().getFileStatus(new Path(uri));
            return status.isDir() ? null : stored(status);
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    /** The files in this folder; none when there is no such folder. */
    public List<StoredFile> list() throws IOException {
        IOException failure = null;
        for (int attempt = 0; attempt < LIST_ATTEMPTS; attempt++) {
            try {
                FileStatus[] entries = fileSystem().listStatus(new Path(uri));
                if (entries != null) {
                    return Stream.of(entries)
                            .filter(entry -> !entry.isDir())
                            .map(Location::stored)
                            .toList();
                }
            } catch (FileNotFoundException e) {
                // A local listing also fails when a writer's temporary file vanishes under it.
                failure = e;
            }
            if (!fileSystem().exists(new Path(uri))) {
                return List.of();
            }
        }
        throw new IOException("Cannot list " + this + ", although it exists", failure);
    }

    /** Opens the file to be read from start to end. */
    public InputStream open() throws IOException {
        return openSeekable();
    }

    FSDataInputStream openSeekable() throws IOException {
        return fileSystem().open(new Path(uri));
    }

    private FileSystem fileSystem() throws IOException {
        return FileSystem.get(uri);
    }

    private static StoredFile stored(FileStatus status) {
        return new StoredFile(status.getPath().getName(), status.getLen(), status.getModificationTime());
    }

    /** A URI as it may be shown. */
    public static String withoutPassword(String text) {
        return PASSWORD.matcher(text).replaceFirst("");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Location that && uri.equals(that.uri);
    }

    @Override
    public int hashCode() {
        return uri.hashCode();
    }

    /** For messages: unescaped, and without a password. */
    @Override
    public String toString() {
        return withoutPassword(new Path(uri).toString());
    }
}
