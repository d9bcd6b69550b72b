package dev.millrace.spring;

import dev.millrace.Millrace;
import dev.millrace.api.MillraceApi;
import dev.millrace.client.MillraceClient;
import dev.millrace.consumer.ConsumerDefinition;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.web.servlet.HandlerExceptionResolver;
import tools.jackson.databind.JacksonModule;

/** Starts one {@link Millrace} with the context, or with {@code millrace.client.url} a {@link MillraceClient}, and closes it with the context. With no properties it runs embedded. */
@AutoConfiguration
@EnableConfigurationProperties(MillraceProperties.class)
public final class MillraceAutoConfiguration {
    static final String BEAN = "millrace";

    @Configuration(proxyBeanMethods = false)
    @Conditional(ClientStartup.IsEmbedded.class)
    static final class Embedded {
        @Bean(BEAN)
        @Primary
        @ConditionalOnMissingBean
        Millrace millrace(MillraceProperties properties, ConfigurableListableBeanFactory beans) {
            return Startup.start(properties, beans);
        }

        @Bean
        Declarations millraceDeclarations(
                Millrace millrace, MillraceProperties properties, ConfigurableListableBeanFactory beans) {
            return new Declarations(millrace, properties, beans);
        }

        @Bean
        MillraceListeners millraceListeners(
                Millrace millrace, ObjectProvider<ConsumerDefinition> consumers, ObjectProvider<GroupListener> groups) {
            return new MillraceListeners(millrace, consumers, groups);
        }

        @Bean
        Liveness millraceLiveness(Millrace millrace, ApplicationEventPublisher events) {
            return new Liveness(millrace, events);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(ClientStartup.IsClient.class)
    static final class Remote {
        @Bean(BEAN)
        @Primary
        @ConditionalOnMissingBean
        MillraceClient millrace(MillraceProperties properties, ConfigurableListableBeanFactory beans) {
            return ClientStartup.connect(properties, beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static final class Actuator {
        @Bean
        @ConditionalOnEnabledHealthIndicator("millrace")
        @ConditionalOnMissingBean(name = "millraceHealthIndicator")
        HealthIndicator millraceHealthIndicator(MillraceApi millrace) {
            return millrace instanceof MillraceClient client
                    ? () -> (client.isReady() ? Health.up() : Health.outOfService()).build()
                    : MillraceHealth.of(millrace);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static final class Endpoint {
        @Bean
        @ConditionalOnMissingBean
        @ConditionalOnAvailableEndpoint
        MillraceEndpoint millraceEndpoint(MillraceApi millrace) {
            return new MillraceEndpoint(millrace);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HandlerExceptionResolver.class)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class Mvc {
        @Bean
        ServletConflicts millraceServletConflicts() {
            return new ServletConflicts();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static final class WebFlux {
        @Bean
        ReactiveConflicts millraceReactiveConflicts() {
            return new ReactiveConflicts();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(JacksonModule.class)
    static final class Jackson {
        @Bean
        JacksonModule millraceJsonModule() {
            return new JsonModule();
        }
    }
}
