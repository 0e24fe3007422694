"""Trees: the obstacles that they grow among, their skeletons, and the meshes and pictures made of those."""
