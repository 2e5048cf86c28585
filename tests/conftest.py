from tests.backends import backend
from tests.containers import image
from tests.ollama import ollama
from tests.ray_cluster import ray_cluster

__all__ = ["backend", "image", "ollama", "ray_cluster"]
