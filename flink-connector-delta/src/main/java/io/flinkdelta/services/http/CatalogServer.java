package io.flinkdelta.services.http;

import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.RequestRunner;
import io.flinkdelta.common.io.ServiceException;
import java.io.IOException;
import java.io.Serializable;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.concurrent.TimeoutException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.TimeUtils;
import org.apache.flink.util.function.SupplierWithException;

/**
 * The address of a catalog service, and the retries and timeout of its requests.
 *
 * @param product such as "Unity Catalog"
 */
@Internal
public record CatalogServer(String product, URI uri, RequestRunner requests) implements Serializable {
    /**
     * Makes a request, with retries.
     *
     * @param subject what is asked for, such as "the table main.shop.orders"
     * @param attempt throws a {@link ServiceException} if the server has answered with an error
     */
    public <T> T call(String subject, SupplierWithException<T, IOException> attempt) throws IOException {
        try {
            return requests.run(Location.of(uri.getScheme(), uri.getAuthority(), uri.getPath()), attempt);
        } catch (IOException e) {
            if (e instanceof ServiceException || Thread.currentThread().isInterrupted()) {
                throw e;
            }
            ServiceException failure = new ServiceException(ServiceException.Kind.UNAVAILABLE, describe(subject, e));
            failure.addSuppressed(e);
            throw failure;
        }
    }

    private String describe(String subject, IOException failure) {
        return failure.getCause() instanceof TimeoutException || failure instanceof SocketTimeoutException
                ? "%s has not answered in %s when asked for %s. Check the server and 'uri', or raise 'metastore.request-timeout'."
                        .formatted(this, TimeUtils.formatWithHighestUnit(requests.timeout()), subject)
                : "%s cannot be reached to ask for %s (%s). Check 'uri', and that the server is running."
                        .formatted(this, subject, failure);
    }

    @Override
    public String toString() {
        return product + " at " + uri;
    }
}
