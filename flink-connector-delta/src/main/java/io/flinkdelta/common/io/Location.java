package io.flinkdelta.common.io;

import io.flinkdelta.common.error.Secrets;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** The absolute, normalised address of a file or folder. A {@link FileIO} reads what is there. */
@Internal
public final class Location implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Set<String> S3_SCHEMES = Set.of("s3", "s3a", "s3n", "s3p");

    private final URI uri;

    private Location(URI uri) {
        this.uri = uri;
    }

    /**
     * Builds a location from the unescaped parts of a URI.
     *
     * @throws IllegalArgumentException if the parts do not form a URI
     */
    public static Location of(String scheme, @Nullable String authority, String path) {
        try {
            String absolute = path.isEmpty() ? "/" : path.replaceAll("/{2,}", "/");
            return new Location(new URI(scheme, authority, absolute, null, null).normalize());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("not a valid path: " + e.getReason());
        }
    }

    /**
     * Parses an absolute, percent-encoded URI.
     *
     * @throws IllegalArgumentException if the text is none
     */
    public static Location parse(String text) {
        LogUri parsed = LogUri.parse(text.matches("[^/]*://[^/]*") ? text + "/" : text);
        if (parsed.scheme() == null) {
            throw new IllegalArgumentException("not an absolute URI");
        }
        return of(parsed.scheme(), parsed.authority(), parsed.path().replaceFirst("/+$", ""));
    }

    public static boolean isS3Scheme(@Nullable String scheme) {
        return scheme != null && S3_SCHEMES.contains(scheme);
    }

    /** Returns the folder above, or this location if it is the root of its store. */
    public Location parent() {
        return of(uri.getScheme(), uri.getAuthority(), path().substring(0, path().lastIndexOf('/')));
    }

    /** Whether the other location is this folder or is below it. It compares names, and follows no link. */
    public boolean contains(Location other) {
        return storeName().equals(other.storeName())
                && (other.path() + "/").startsWith(path().replaceFirst("/?$", "/"));
    }

    /** Returns a file or folder below this one. The name is not percent-decoded. */
    public Location child(String name) {
        return of(uri.getScheme(), uri.getAuthority(), uri.getPath() + "/" + name);
    }

    /** Resolves a percent-encoded URI from the log against this folder. */
    public Location resolve(String logPath) {
        LogUri parsed = LogUri.parse(logPath);
        if (parsed.scheme() != null) {
            // The writer may have used an S3 scheme for which this cluster has no plugin.
            boolean isSameStore = S3_SCHEMES.contains(parsed.scheme()) && isOnS3();
            return of(isSameStore ? uri.getScheme() : parsed.scheme(), parsed.authority(), parsed.path());
        }
        return parsed.path().startsWith("/")
                ? of(uri.getScheme(), uri.getAuthority(), parsed.path())
                : child(parsed.path());
    }

    /** Returns text that is equal for all the ways in which the log can spell one file's path. */
    public String canonicalLogPath(String logPath) {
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

    /** Returns the location as a {@code path} option spells it: unescaped, and including any password. */
    public String toPathString() {
        return unescape(uri);
    }

    private static String unescape(URI uri) {
        return (uri.getScheme() == null ? "" : uri.getScheme() + ":")
                + (uri.getAuthority() == null ? "" : "//" + uri.getAuthority())
                + uri.getPath();
    }

    /** The escaped URI, including any password. */
    public URI uri() {
        return uri;
    }

    public boolean isOnS3() {
        return S3_SCHEMES.contains(uri.getScheme());
    }

    /** Returns the scheme and the host or bucket, without a password. All of S3's schemes count as {@code s3}. */
    public String storeName() {
        String scheme = isOnS3() ? "s3" : uri.getScheme();
        return uri.getAuthority() == null ? scheme : Secrets.withoutPasswords(scheme + "://" + uri.getAuthority());
    }

    /**
     * Returns text that is equal for all spellings of this folder, and ends in a slash. Local symbolic links are
     * followed.
     */
    public String canonicalName() throws IOException {
        String name = isLocal()
                ? "file:" + new File(path()).getCanonicalPath().replace(File.separatorChar, '/')
                : storeName() + path();
        return name.endsWith("/") ? name : name + "/";
    }

    /** The path within the store. */
    public String path() {
        return uri.getPath();
    }

    /** The escaped URI, without a password. */
    public String toUriString() {
        return Secrets.withoutPasswords(uri.toString());
    }

    /**
     * Whether this is a {@code file:} path. On any other store, an extra request costs more than reading many extra
     * bytes.
     */
    public boolean isLocal() {
        return uri.getScheme().equals("file");
    }

    /**
     * Returns the failure as an IOException without the URI's credentials. File systems quote the URI, or its
     * authority, in their errors.
     */
    public static IOException withoutSecrets(URI uri, Throwable failure) {
        IOException checked = failure instanceof IOException io ? io : new IOException(failure);
        if (failure instanceof WrongSizeException || !Secrets.containsSecret(unescape(uri))) {
            return checked;
        }
        String text = ExceptionUtils.stringifyException(failure);
        for (String authority : new String[] {uri.getAuthority(), uri.getRawAuthority()}) {
            text = authority == null
                    ? text
                    : text.replace(authority, authority.substring(authority.lastIndexOf('@') + 1));
        }
        String hidden = Secrets.redact(text.replace("%3F", "?")).strip();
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

    /** Returns the unescaped location without credentials, for messages. */
    @Override
    public String toString() {
        return Secrets.redact(toPathString());
    }
}
