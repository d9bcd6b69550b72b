package dev.millrace.elasticsearch;

import dev.millrace.failure.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whose word is taken for a server's certificate. */
final class Trust {
    private Trust() {}

    /** Trusts the certificates in a file, or without one those that the JVM does. */
    static SSLContext of(@Nullable Path ca) {
        try {
            return ca == null ? SSLContext.getDefault() : only(ca);
        } catch (IOException | GeneralSecurityException e) {
            throw unreadable(ca);
        }
    }

    private static SSLContext only(Path ca) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream in = Files.newInputStream(ca)) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("ca" + trusted.size(), certificate);
            }
        }
        if (trusted.size() == 0) {
            throw unreadable(ca);
        }
        TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, managers.getTrustManagers(), null);
        return context;
    }

    private static MillraceException unreadable(@Nullable Path ca) {
        return Elasticsearch.invalid("has the ca " + ca + ", which cannot be read as certificates; name a PEM file");
    }
}
