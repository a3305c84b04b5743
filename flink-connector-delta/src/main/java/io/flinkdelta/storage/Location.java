package io.flinkdelta.storage;

import io.flinkdelta.model.Secrets;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.ExceptionUtils;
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
    private static final Set<String> S3_SCHEMES = Set.of("s3", "s3a", "s3n", "s3p");

    private final URI uri;
    private final Patience patience;

    private Location(URI uri, Patience patience) {
        this.uri = uri;
        this.patience = patience;
    }

    /**
     * Takes a URI or a local path as a user types it. As everywhere in Flink, it is not escaped.
     *
     * @throws IllegalArgumentException if it is not a path
     */
    public static Location of(String typed) throws IOException {
        // Flink would take the first folder of //a/b for a host.
        Path path = new Path(typed.replaceFirst("^/+", "/"));
        String authority = path.toUri().getAuthority();
        if (authority != null
                && !authority.contains("@")
                && !Secrets.withoutPasswords(typed).equals(typed)) {
            throw new IllegalArgumentException(
                    "its password has a slash. Put the credentials in Flink's configuration");
        }
        Location unqualified = new Location(path.toUri(), Patience.USUAL);
        try {
            URI qualified = path.makeQualified(path.getFileSystem()).toUri();
            return unqualified.at(qualified.getScheme(), qualified.getAuthority(), qualified.getPath());
        } catch (IOException | RuntimeException e) {
            throw unqualified.withoutSecrets(e);
        }
    }

    private Location at(String scheme, @Nullable String authority, String path) {
        try {
            String absolute = path.isEmpty() ? "/" : path.replaceAll("/{2,}", "/");
            return new Location(new URI(scheme, authority, absolute, null, null).normalize(), patience);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("not a valid path: " + e.getReason());
        }
    }

    /** It holds for all that is below or relative to the result, too. */
    public Location with(Patience other) {
        return new Location(uri, other);
    }

    /** A file or folder below this one. The name is taken as it is. */
    public Location child(String name) {
        return at(uri.getScheme(), uri.getAuthority(), uri.getPath() + "/" + name);
    }

    /** The file that a URI in the log stands for, when this is the folder it is relative to. */
    public Location resolve(String logPath) {
        LogUri parsed = LogUri.parse(logPath);
        if (parsed.scheme() != null) {
            // The writer's name for S3 may be one that this cluster has no plugin for.
            boolean isSameStore = S3_SCHEMES.contains(parsed.scheme()) && isOnS3();
            return at(isSameStore ? uri.getScheme() : parsed.scheme(), parsed.authority(), parsed.path());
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

    /** What {@link #of} takes for this. It has the password, if there is one. */
    public String toTyped() {
        return new Path(uri).toString();
    }

    private boolean isOnS3() {
        return S3_SCHEMES.contains(uri.getScheme());
    }

    /** The scheme and the host or bucket, without a password. S3 has one name, whatever the plugin. */
    public String store() {
        String scheme = isOnS3() ? "s3" : uri.getScheme();
        return uri.getAuthority() == null ? scheme : Secrets.withoutPasswords(scheme + "://" + uri.getAuthority());
    }

    /** The path within the store. */
    public String path() {
        return uri.getPath();
    }

    /** The escaped URI, without a password. */
    public String toUriString() {
        return Secrets.withoutPasswords(uri.toString());
    }

    /** Elsewhere, a request costs more than many bytes do. */
    public boolean isLocal() {
        return uri.getScheme().equals("file");
    }

    /** Returns null when there is no such file. */
    public @Nullable StoredFile stat() throws IOException {
        return request(() -> Optional.ofNullable(calls().stat())).orElse(null);
    }

    public boolean isFolder() throws IOException {
        return request(() -> calls().isFolder());
    }

    /**
     * The files in this folder, or none when there is no such folder.
     *
     * @param after where the store can start a listing at a name, the files whose names sort before this text are left out
     */
    public List<StoredFile> list(String after) throws IOException {
        return Requests.make(this, patience.forListing(), () -> calls().listFiles(after, isOnS3()));
    }

    /** The names of the folders in this one. */
    public List<String> listFolders() throws IOException {
        return Requests.make(this, patience.forListing(), () -> calls().listFolders());
    }

    /** Opens a file to be read from start to end. Reading fails unless that is so many bytes. */
    public InputStream open(long size) throws IOException {
        return new WholeFile(this, size);
    }

    /** For a file whose content shows whether it is whole. */
    public InputStream openOfAnySize() throws IOException {
        return new WholeFile(this, WholeFile.ANY_SIZE);
    }

    <T> T request(Prefetcher.Request<T> request) throws IOException {
        return Requests.make(this, patience, request);
    }

    /** Only a {@link #request} may use them. */
    FileSystemCalls calls() {
        return new FileSystemCalls(new Path(uri), isLocal());
    }

    /** File systems quote the URI, or its authority, in their errors. */
    IOException withoutSecrets(Exception failure) {
        IOException checked = failure instanceof IOException io ? io : new IOException(failure);
        if (failure instanceof WrongSizeException || !Secrets.areIn(toTyped())) {
            return checked;
        }
        String text = ExceptionUtils.stringifyException(failure);
        for (String authority : new String[] {uri.getAuthority(), uri.getRawAuthority()}) {
            text = authority == null
                    ? text
                    : text.replace(authority, authority.substring(authority.lastIndexOf('@') + 1));
        }
        String hidden = Secrets.hide(text.replace("%3F", "?")).strip();
        return failure instanceof FileNotFoundException ? new FileNotFoundException(hidden) : new IOException(hidden);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Location that && uri.equals(that.uri);
    }

    @Override
    public int hashCode() {
        return uri.hashCode();
    }

    /** For messages: unescaped, and without credentials. */
    @Override
    public String toString() {
        return Secrets.hide(toTyped());
    }
}
