//! The frameworks that a dependency's name gives away.

/// By ecosystem. A name that ends in `*` is a prefix.
#[rustfmt::skip]
const KNOWN: [(&str, &[(&str, &str)]); 9] = [
    ("npm", &[
        ("express", "Express"), ("fastify", "Fastify"), ("koa", "Koa"), ("hono", "Hono"),
        ("@hapi/hapi", "hapi"), ("@nestjs/core", "NestJS"), ("@nestjs/common", "NestJS"),
        ("next", "Next.js"), ("nuxt", "Nuxt"), ("react", "React"), ("vue", "Vue"),
        ("svelte", "Svelte"), ("@angular/core", "Angular"), ("@prisma/client", "Prisma"),
        ("typeorm", "TypeORM"), ("mongoose", "Mongoose"), ("graphql", "GraphQL"),
        ("@grpc/grpc-js", "gRPC"), ("kafkajs", "Kafka"), ("amqplib", "RabbitMQ"), ("nats", "NATS"),
    ]),
    ("cargo", &[
        ("axum", "Axum"), ("actix-web", "Actix Web"), ("rocket", "Rocket"), ("warp", "warp"),
        ("poem", "Poem"), ("tonic", "gRPC"), ("diesel", "Diesel"), ("sqlx", "SQLx"),
        ("rdkafka", "Kafka"), ("lapin", "RabbitMQ"), ("async-nats", "NATS"),
    ]),
    ("go", &[
        ("github.com/gin-gonic/gin", "Gin"), ("github.com/labstack/echo*", "Echo"),
        ("github.com/go-chi/chi*", "chi"), ("github.com/gofiber/fiber*", "Fiber"),
        ("github.com/gorilla/mux", "gorilla/mux"), ("google.golang.org/grpc", "gRPC"),
        ("gorm.io/gorm", "GORM"), ("github.com/nats-io/nats.go", "NATS"),
        ("github.com/segmentio/kafka-go", "Kafka"), ("github.com/ibm/sarama", "Kafka"),
        ("github.com/rabbitmq/amqp091-go", "RabbitMQ"), ("github.com/streadway/amqp", "RabbitMQ"),
    ]),
    ("python", &[
        ("flask", "Flask"), ("fastapi", "FastAPI"), ("django", "Django"), ("aiohttp", "aiohttp"),
        ("celery", "Celery"), ("sqlalchemy", "SQLAlchemy"), ("grpcio", "gRPC"),
        ("kafka-python", "Kafka"), ("confluent-kafka", "Kafka"), ("pika", "RabbitMQ"),
    ]),
    ("maven", &[
        ("org.springframework.boot*", "Spring Boot"), ("io.quarkus*", "Quarkus"),
        ("io.micronaut*", "Micronaut"), ("io.ktor*", "Ktor"), ("io.dropwizard:*", "Dropwizard"),
        ("io.grpc:*", "gRPC"), ("org.apache.kafka:*", "Kafka"),
        ("org.springframework.kafka:*", "Kafka"),
    ]),
    ("nuget", &[
        ("microsoft.net.sdk.web", "ASP.NET Core"), ("grpc.*", "gRPC"), ("masstransit*", "MassTransit"),
        ("microsoft.entityframeworkcore*", "Entity Framework"), ("confluent.kafka", "Kafka"),
    ]),
    ("gem", &[("rails", "Rails"), ("sinatra", "Sinatra"), ("sidekiq", "Sidekiq"), ("grpc", "gRPC")]),
    ("composer", &[
        ("laravel/framework", "Laravel"), ("symfony/framework-bundle", "Symfony"),
        ("slim/slim", "Slim"),
    ]),
    ("hex", &[("phoenix", "Phoenix"), ("ecto*", "Ecto")]),
];

/// `package` is in lower case.
pub(super) fn of(ecosystem: &str, package: &str) -> Option<&'static str> {
    let (_, known) = KNOWN.iter().find(|(name, _)| *name == ecosystem)?;
    let is_it =
        |name: &str| name.strip_suffix('*').map_or(name == package, |p| package.starts_with(p));
    known.iter().find(|(name, _)| is_it(name)).map(|(_, framework)| *framework)
}
