package io.flinkdelta.flink.table.options;

import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.RequestRunner;
import io.flinkdelta.common.io.RetryPolicy;
import io.flinkdelta.flink.filesystem.FlinkFileIO;
import io.flinkdelta.services.http.CatalogServer;
import io.flinkdelta.services.storage.AwsKeys;
import io.flinkdelta.services.storage.ObjectStoreFileIO;
import io.flinkdelta.services.storage.RoutingFileIO;
import io.flinkdelta.services.storage.S3Endpoint;
import io.flinkdelta.services.storage.S3Store;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * The options that say how a table's files are read.
 *
 * @param s3Keys null for the credentials of the environment
 * @param hasOwnS3 whether any {@code s3.*} option is set, so that S3 is read without Flink's plugins
 */
record StorageOptions(
        RequestRunner requests, S3Endpoint s3, @Nullable AwsKeys s3Keys, boolean hasOwnS3) {
    /** Each delay between two attempts of a request is this many times the previous delay. */
    private static final int BACKOFF_FACTOR = 3;

    static StorageOptions parse(OptionReader options) {
        return new StorageOptions(
                new RequestRunner(
                        retries(options),
                        options.duration(DeltaOptions.REQUEST_TIMEOUT).orElseThrow()),
                new S3Endpoint(
                        options.baseUrl(ConnectionOptions.S3_ENDPOINT).orElse(null),
                        region(options, ConnectionOptions.S3_REGION).orElse(null),
                        options.flag(ConnectionOptions.S3_PATH_STYLE).orElse(null)),
                ConnectionOptions.S3_KEYS.parse(options),
                ConnectionOptions.S3.stream().anyMatch(options::isSet));
    }

    /** A region becomes part of a host name, so it must not hold a dot or a slash. */
    static Optional<String> region(OptionReader options, ConfigOption<String> option) {
        return options.parse(
                option,
                "a region such as eu-west-1",
                text -> text.matches("[\\w-]+") ? text.toLowerCase(Locale.ROOT) : null);
    }

    private static RetryPolicy retries(OptionReader options) {
        Duration delay = options.duration(DeltaOptions.RETRY_DELAY).orElseThrow();
        Duration maxDuration = options.duration(DeltaOptions.MAX_RETRY_DURATION).orElseThrow();
        if (delay.compareTo(maxDuration) >= 0) {
            throw new ValidationException(
                    "The option %s leaves no time for a retry within %s. Shorten the delay, or allow more time."
                            .formatted(
                                    options.quote(DeltaOptions.RETRY_DELAY),
                                    options.quote(DeltaOptions.MAX_RETRY_DURATION)));
        }
        return new RetryPolicy(
                options.atLeast(0, DeltaOptions.MAX_RETRIES).orElseThrow(), delay, BACKOFF_FACTOR, maxDuration);
    }

    /** Reads with the credentials that the job has by itself: those of these options, or else of Flink's file systems. */
    FileIO io() {
        FileIO flink = new FlinkFileIO(requests);
        return hasOwnS3 ? new RoutingFileIO(new ObjectStoreFileIO(new S3Store(s3, s3Keys), requests), flink) : flink;
    }

    /** Resolves an option's path, and fails unless {@link #io} can open it. */
    Location locate(OptionReader options, ConfigOption<String> option) {
        String path = options.check(option, "a URI or a local path", text -> !text.isEmpty())
                .orElseThrow();
        Location location = PathOption.locate(options.quote(option), path);
        if (location.isOnS3() && !hasOwnS3) {
            try {
                FlinkFileIO.checkFileSystem(location);
            } catch (IOException e) {
                throw new ValidationException(
                        "The option %s is not a path that Flink can open. To read S3 without a plugin, set 's3.region' or another 's3.*' option. %s"
                                .formatted(options.quote(option), Secrets.redact(String.valueOf(e.getMessage()))));
            }
        }
        return location;
    }

    /** The requests to a catalog service have the same retries as those to the storage, and their own timeout. */
    CatalogServer catalogServer(OptionReader options, String product, URI uri) {
        return new CatalogServer(
                product,
                uri,
                requests.withTimeout(
                        options.duration(DeltaOptions.METASTORE_TIMEOUT).orElseThrow()));
    }
}
