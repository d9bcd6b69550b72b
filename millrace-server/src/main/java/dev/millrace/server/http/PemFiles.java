package dev.millrace.server.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.jspecify.annotations.Nullable;

/** Makes a key store of a certificate chain and its private key: PKCS#8, or the traditional RSA or EC form. */
final class PemFiles {
    /** The store never leaves memory, so its password protects nothing. */
    static final String PASSWORD = "millrace";

    private PemFiles() {}

    static KeyStore keyStore(Path certificateFile, Path keyFile) {
        Certificate[] chain = chain(certificateFile);
        PrivateKey key = key(keyFile);
        try {
            if (!belongTogether(key, chain[0])) {
                throw invalid(
                        "the key in " + keyFile + " is not that of the first certificate in " + certificateFile
                                + "; give a matching pair, with the server's own certificate first",
                        null);
            }
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("server", key, PASSWORD.toCharArray(), chain);
            return store;
        } catch (GeneralSecurityException | IOException e) {
            throw invalid(
                    "http.tls cannot use " + certificateFile + " with " + keyFile + " (" + e.getMessage()
                            + "); give the chain in order, with the server's own certificate first",
                    e);
        }
    }

    private static Certificate[] chain(Path file) {
        String fault = "http.tls.certificate: " + file + " is not a readable PEM certificate; name one";
        try (InputStream in = Files.newInputStream(file)) {
            Certificate[] chain = CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(Certificate[]::new);
            if (chain.length == 0) {
                throw invalid(fault, null);
            }
            return chain;
        } catch (GeneralSecurityException | IOException e) {
            throw invalid(fault, e);
        }
    }

    private static PrivateKey key(Path file) {
        String fault = "http.tls.key: " + file + " is not a readable PEM private key without a password; name one";
        try (Reader text = Files.newBufferedReader(file);
                var pem = new PEMParser(text)) {
            for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
                if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
                        instanceof PrivateKeyInfo key) {
                    return new JcaPEMKeyConverter()
                            .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                            .getPrivateKey(key);
                }
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            throw invalid(fault, e);
        }
        throw invalid(fault, null);
    }

    /** A mismatch would otherwise show only as a failed handshake, at every client. */
    private static boolean belongTogether(PrivateKey key, Certificate certificate) throws GeneralSecurityException {
        if (!key.getAlgorithm().equals(certificate.getPublicKey().getAlgorithm())) {
            return false;
        }
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        return signature.verify(signed);
    }

    private static MillraceException invalid(String message, @Nullable Throwable cause) {
        return Code.INVALID_CONFIGURATION.failure(message, cause);
    }
}
